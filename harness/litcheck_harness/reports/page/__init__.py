"""The pages of `--html`, in one design. Each is one file that holds its results as JSON, and shows them as text.

A page is three files side by side: `NAME.py`, which calls `fill_page`; `NAME.html`, which extends `base.html`; and
`NAME.js`, which gives `showList` of `list.js` its rows.
"""
