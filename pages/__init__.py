"""The dashboard: one short file a page. Pages draw; `hci_core` computes."""
