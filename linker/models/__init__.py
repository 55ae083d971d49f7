"""What the ranker, the tagger and the relation model share: their files, and boosted trees."""
