"""Event logs as organisations keep them: with dates, cases and activities."""
