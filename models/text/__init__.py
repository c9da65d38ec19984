"""Descriptions of classes, and the text banks that are made of them."""
