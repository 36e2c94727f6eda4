from lld_guard.wording import did_you_mean, nearest, shorten


def test_a_cut_text_keeps_to_the_limit_and_shows_the_cut():
    assert (shorten("abcd", 4), shorten("abcde", 4)) == ("abcd", "abc…")


def test_the_nearest_word_keeps_its_own_spelling():
    assert nearest("GETUSR", ["getUser", "setName"]) == "getUser"
    assert did_you_mean("pths", ["paths"]) == "Did you mean `paths`?"


def test_a_far_word_gets_no_guess():
    assert (nearest("zzz", ["paths"]), did_you_mean("zzz", ["paths"])) == (None, "")
