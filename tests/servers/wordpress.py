"""A real WordPress, and what its players do to it."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

import requests

from tests.servers.throwaway import ThrowawayServer

if TYPE_CHECKING:
    from bot.sites.wordpress.adapter import WordPress


class WordPressServer(ThrowawayServer):
    """RefBot and Fern are Editors; Alder, Birch and Cedar are Authors."""

    script = "wordpress.sh"
    needs: ClassVar = {"wordpress": "/usr/share/wordpress", "mariadb-server": "/usr/sbin/mariadbd", "php-cli": "php"}
    user = "RefBot"

    @property
    def passwords(self) -> dict[str, str]:
        """Each user's application password."""
        return json.loads((self.folder / "users.json").read_text())

    @property
    def password(self) -> str:
        return self.passwords[self.user]

    def adapter(self, user: str = "RefBot", **options: Any) -> "WordPress":
        from bot.sites.wordpress.adapter import WordPress

        return WordPress(self.url, user, **{"password": self.passwords.get(user, ""), "margin": 0.0, **options})

    def add_user(self, name: str, role: str) -> str:
        """A new account's application password."""
        code = """require "site/wp-load.php";
            $id = wp_insert_user(["user_login" => $argv[1], "user_pass" => "throwaway-blog-pass",
                "user_email" => "$argv[1]@example.invalid", "role" => $argv[2]]);
            echo WP_Application_Passwords::create_new_application_password($id, ["name" => "test"])[0];"""
        return subprocess.check_output(["php", "-r", code, name, role], cwd=self.folder, text=True).split()[-1]

    def add_post(self, by: str, title: str, html: str, **fields: Any) -> str:
        return str(self.act(by, "posts", title=title, content=html, **{"status": "publish", **fields})["id"])

    def add_comment(self, post: str, by: str, html: str, **fields: Any) -> int:
        return self.act(by, "comments", post=post, content=html, **fields)["id"]

    def comments(self, post: str) -> list[str]:
        """The HTML of a post's first hundred visible comments."""
        query = {"rest_route": "/wp/v2/comments", "post": post, "orderby": "id", "order": "asc", "per_page": "100"}
        return [each["content"]["rendered"] for each in requests.get(self.url, params=query, timeout=60).json()]

    def act(self, user: str, route: str, method: str = "POST", /, **fields: Any) -> Any:
        """Any REST call as a player: `act("Fern", "comments/7", status="approved")`."""
        url = f"{self.url}/?rest_route=/wp/v2/{route}"
        reply = requests.request(method, url, json=fields, auth=(user, self.passwords[user]), timeout=60)
        if not reply.ok:
            raise RuntimeError(f"WordPress refused {route}: {reply.text}")
        return reply.json()

    @contextmanager
    def strict(self) -> Iterator[None]:
        """WordPress's own moderation and flood control, for a while."""
        (self.folder / "strict").touch()
        try:
            yield
        finally:
            (self.folder / "strict").unlink()
