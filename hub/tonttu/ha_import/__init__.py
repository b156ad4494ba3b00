"""`tonttu import-ha`: copies what Tonttu can run out of a Home Assistant folder."""
