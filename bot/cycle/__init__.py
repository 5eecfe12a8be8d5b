"""One poll: gather, judge in time order, record, publish."""
