"""SQLite through SQLAlchemy Core: one writer thread, and Alembic for the tables."""
