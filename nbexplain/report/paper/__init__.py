"""An exam written out: the papers, their key, and a Moodle quiz."""
