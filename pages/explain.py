"""One alternative's score, down the tree, and the questions that people ask of it."""

from pages.common.shown import page_of_questions
from pages.explain_page.questions import ask

page_of_questions("Explain", ask)
