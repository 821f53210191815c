"""From options to an atlas. Start reading at `stage_order.py`."""
