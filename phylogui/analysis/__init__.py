"""Settings in, result out: the one way that the window and the command line reach the methods."""
