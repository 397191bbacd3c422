"""From assets to a trained, evaluated and packaged pipeline."""
