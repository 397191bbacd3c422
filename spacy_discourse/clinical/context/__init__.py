"""The `event_context` component: negation and experiencers, by rule."""
