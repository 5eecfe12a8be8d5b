"""A real WordPress, and what its players do to it."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar
from uuid import uuid4

import requests

from tests.servers.throwaway import ThrowawayServer

if TYPE_CHECKING:
    from bot.sites.wordpress.adapter import WordPress

# What hardening plugins do.
HIDE_API = """add_filter('rest_authentication_errors', fn($result) => is_user_logged_in() ? $result
    : new WP_Error('rest_not_logged_in', 'Log in first.', ['status' => 401]), 200);"""
_HIDE_USERS = """add_filter('rest_endpoints', fn($routes) => %s ? $routes
    : array_diff_key($routes, ['/wp/v2/users' => 1, '/wp/v2/users/(?P<id>[\\d]+)' => 1]));"""
HIDE_USERS_FROM_GUESTS = _HIDE_USERS % "isset($_SERVER['PHP_AUTH_USER'])"
HIDE_USERS_FROM_ALL = _HIDE_USERS % "false"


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
        """An application password for that account, which is opened if there is none."""
        code = """require "site/wp-load.php";
            $id = username_exists($argv[1]) ?: wp_insert_user(["user_login" => $argv[1], "role" => $argv[2],
                "user_pass" => "throwaway-blog-pass", "user_email" => md5($argv[1]) . "@example.invalid"]);
            echo WP_Application_Passwords::create_new_application_password($id, ["name" => "test"])[0];"""
        said = subprocess.check_output(["php", "-r", code, name, role], cwd=self.folder, text=True)
        password = said.split()[-1]
        (self.folder / "users.json").write_text(json.dumps(self.passwords | {name: password}))
        return password

    def set_clock(self, now: datetime | None) -> None:
        """Freeze the blog's clock at a UTC time, or let it run again."""
        (self.folder / "now").write_text(f"{now:%Y-%m-%d %H:%M:%S}" if now else "")

    def empty(self) -> None:
        """Remove every post and comment, so that their ids begin again, and give each account its own name back."""
        tables = ("posts", "postmeta", "comments", "commentmeta", "term_relationships")
        sql = "".join(f"TRUNCATE wp_{table};" for table in tables)
        sql += "UPDATE wp_users SET display_name = user_login;"
        sql += "DELETE FROM wp_options WHERE option_name = 'wp_page_for_privacy_policy'"  # or a post would become it
        client = ["mariadb", "--no-defaults", "-uroot", "-S", self.folder / "db.sock"]
        subprocess.run([*client, "wp", "-e", sql], check=True)

    @contextmanager
    def plugin(self, php: str) -> Iterator[None]:
        """A plugin's code, for a while."""
        file = self.folder / f"site/wp-content/mu-plugins/{uuid4().hex}.php"
        file.write_text(f"<?php {php}")
        try:
            yield
        finally:
            file.unlink()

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
