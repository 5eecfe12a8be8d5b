"""The account of the tracker's changes: which move each changed cell belongs to.

A ruling owns the cells that it changes, in the revision that its Entry names. What is left of a hand edit once its
owners' changes are made belongs to nobody yet (`ownership`). That may be a ruling which was waiting to be written
(`awaited`), a move that nobody announces (`verdicts`), one that is announced later (`announcements`), or the taking
back of an earlier one (`reverts`).
"""
