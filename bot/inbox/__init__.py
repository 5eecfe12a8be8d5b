"""From the blog to the timeline: posts, threads and the roster."""
