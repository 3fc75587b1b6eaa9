"""A sentence must be true as it stands, even of a network that is nearly its own rival."""


def test_a_network_of_depth_2_does_not_refute_its_own_bound(cli, data):
    result = cli("certify", data / "faults" / "depth2-permuted.json", "--against-depth", 2)
    assert (
        "a network of depth 2 that pools consecutive variables, in blocks of 2, needs width r_1 "
        "at least 25 in its last hidden layer"
    ) in result.out


def test_a_network_with_a_relu_top_does_not_refute_its_own_bound(cli, data):
    result = cli("pieces", data / "faults" / "relu-top.json")
    assert "one hidden ReLU layer with a linear top needs width at least 4" in result.out


def test_a_version_1_file_gets_the_whole_sentence_too(cli, data):
    frozen = data.parent / "frozen" / "v1" / "certificates"
    assert (
        "pools consecutive variables" in cli("verify", frozen / "against-depth-2_shared.json").out
    )
    assert "with a linear top" in cli("verify", frozen / "pieces.json").out


def test_a_certificate_that_powershell_redirected(cli, data):
    result = cli("verify", data / "faults" / "certificate_utf16.json")
    assert (result.code, ": verified: " in result.out) == (0, True)
