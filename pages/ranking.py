"""All the alternatives at once: who wins, by how much, and how sure that is."""

from pages.common.shown import page_of_questions
from pages.ranking_page.questions import ask

page_of_questions("Ranking", ask)
