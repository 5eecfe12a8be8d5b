"""Dice that a player reports after a phrase: the "5, 6 and Pirates" of ", rolling 5, 6 and Pirates"."""

import re

MAX_FACES = 100

_FACE = re.compile(
    r"""(?:(?i:an?|the)\s)?(
        -?[0-9]{1,20}(?:\.[0-9]{1,20})?(?!\w)
      | (?!I\b|Then\b|And\b)[A-ZÀ-Þ][\w'-]{0,40}(?:\ (?!I\b)[A-ZÀ-Þ][\w'-]{0,40}){0,4}(?<![-'])(?!\w)
        # A word in lower case is a face only if it stands alone and does not look like a remark.
      | (?!again|now|please|thanks|yay)[a-z]{2,40}(?<!ing)(?<!ly)(?=[.,;!?)"\n]|\ and\ |\ then\ |$)
    )""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r",?\s(?:and\sthen|and|then)\s|, ?| (?=[0-9])")


def read_faces(text: str, start: int) -> tuple[tuple[str, ...], int]:
    """The faces that begin at `start`, as typed, and where they end."""
    faces: list[str] = []
    end = start
    while len(faces) < MAX_FACES and (face := _FACE.match(text, start)):
        faces.append(face[1])
        end = face.end()
        if not (between := _BETWEEN.match(text, end)):
            break
        start = between.end()
    return tuple(faces), end
