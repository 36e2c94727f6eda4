"""Makes the writes of an Outcome, each safe to repeat.

GitHub has no conditional write, so some of them read again, and put right what a rival run has crossed.
"""
