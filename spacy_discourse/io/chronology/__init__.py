"""From a folder of documents to one chronology, and from that to the files that people hand in."""
