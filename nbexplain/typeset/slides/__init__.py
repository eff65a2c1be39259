"""Cutting a Document into slides, and arranging each one."""
