"""The theses' other models, and the experiments that compare them with ours."""
