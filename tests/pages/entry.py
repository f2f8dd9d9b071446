"""What AppTest runs. Beside `app.py` it would find `pages/`, and skip the router."""

from app import main

main()
