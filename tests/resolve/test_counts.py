"""A count is read or refused, and an id is no device. Expected answers here are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import add, answer, answers, etl

COUNTS = {
    1: [
        *("MI300X 192GB", "7900xtx", "RTX 3090 PCIe 4.0 x16", "RTX 3090 Gen4 x4", "RTX 3090 cuda:1", "RTX 3090 x86_64"),
        *("Windows 11 x64 RTX 3090", "RTX 4090 X3 OC", "Inno3D RTX 4070 Twin X2", "ASUS Dual RTX 4070"),
        *("GPU 3: NVIDIA L4", "|   2  NVIDIA L4   On |", "3, NVIDIA L4, 23034 MiB", "7950X RTX 4090", "V100-32"),
        *("Palit RTX 4070 Dual", "RTX 4070 triple fan", "RTX 3090 with two fans", "RTX 4090 DX9", "H100 CX7"),
        *("RTX 4090 used: 4%", "RTX 4090 used: 400 MiB"),
        *("Tesla T4 (Tesla T4)", "a100,a100-80gb", "2023 MacBook Pro M3 Max 40-core GPU", "RTX 4090, 2x 32GB RAM"),
    ],
    2: [
        *("3090x2", "dual 3090", "RTX 3090 (2x)", "a pair of 3090s", "3090+3090", "Tesla T4, Tesla T4", "T4 x2"),
        *("2x3090 48GB", "MSI RTX 3090 Ventus 3X x2", "\u4e24\u5f204090", "RTX 4090 - 2 pcs", "2x DGX Spark"),
        *("Found 2 CUDA devices: RTX 4090", "RTX 4090 Dx2", "L40 Sx2"),
    ],
    8: [
        *("8 H100s", "H100 8-GPU", "8x H100 640GB", "2x4x H100", "2 nodes of 4 H100", "gpu_8x_h100_sxm5"),
        *("gpu:v100-32:8(S:0-1)", "gpu:h100:4(S:0),gpu:h100:4(S:1)", "cpu=96,gres/gpu=8,gres/gpu:h100=8"),
        *("2x AMD EPYC 7742, 8x A100 80GB, 4x 3.84TB NVMe", "gpu.product=NVIDIA-L4,gpu.count=8", "TPU v5e 2x4"),
    ],
}
UNCLEAR = [
    *("RTX 3090 pair", "EVGA RTX 3090 NVLink pair", "RTX 3090 quad", "RTX 3090 with NVLink, two of them"),
    *("Apple M2:10", "RTX 4090 used: 4", "H100 available: 8"),
    *("RTX 4090 installed: 4", "RTX 4090 installed=4", "RTX 4090 in stock: 4"),
    *("H100-8", "H100: 8", "foo 8 H100", "4-8x H100", "16k H100", "several H100", "2 nodes H100", "2x L4 x4"),
    *("16 H100 across 2 nodes", "Tesla T4 Tesla T4", "RTX 4060 PCIe x8", "8x HGX H100", "g5.xlarge, 2x A10G"),
    *("4 brand new RTX 4090", "four liquid-cooled H100", "we bought 12 used RTX 3090", "RTX 4090 (used): 4"),
    *("BM.GPU.H100.3", "Standard_NC3ads_A100_v9", "GB200 NVL576", "TPU v5p-24", "HGX H200 NVL"),
]
NOT_WHOLE = ["0x H100", "-2x H100", "0.5x H100", "H100:0.5", "gpu:h100:0(IDX:N/A)", "100001x H100", "g6f.large"]
MACHINES = {
    "USE1-BoxUsage:g5.12xlarge": ("g5.12xlarge", 4),
    "2xp4d.24xlarge": ("p4d.24xlarge", 16),
    "ml.p5.48xlarge (8x H100, 2048 GiB)": ("p5.48xlarge", 8),
    "zones/a/machineTypes/a2-highgpu-4g": ("a2-highgpu-4g", 4),
    "ND96isr H100 v5": ("Standard_ND96isr_H100_v5", 8),
    "bm.gpu4.8": ("BM.GPU4.8", 8),
    "4x DGX-H100": ("NVIDIA DGX H100", 32),
    "DGX A100 (8x A100-SXM-80GB)": ("NVIDIA DGX A100 640GB", 8),
    "DGX A100 320GB": ("NVIDIA DGX A100 320GB", 8),
    "HGX H100, 4 GPUs": ("NVIDIA HGX H100 4-GPU", 4),
    "gb200 nvl72": ("NVIDIA GB200 NVL72", 72),
    "v5litepod-16": ("Google TPU v5e-16", 16),
    "tpu-v5p-128": ("Google TPU v5p-128", 64),
}


@pytest.mark.parametrize("count", COUNTS)
def test_counts(resolver, count):
    found = {text: resolver.resolve(text) for text in COUNTS[count]}
    assert {text: (each.status, each.count) for text, each in found.items()} == dict.fromkeys(found, ("match", count))


def test_an_unclear_count_is_refused_with_its_reason(resolver):
    found = {text: resolver.resolve(text) for text in UNCLEAR}
    assert {t: (r.status, r.count, bool(r.note)) for t, r in found.items()} == dict.fromkeys(
        found, ("ambiguous", None, True)
    )
    assert [text for text in NOT_WHOLE if resolver.resolve(text)[1:2] != ("unknown",)] == []
    assert "1/8 of one NVIDIA L4" in resolver.resolve("g6f.large").note


def test_machines(resolver):
    assert {text: (resolver.resolve(text).machine, resolver.resolve(text).count) for text in MACHINES} == MACHINES
    assert resolver.resolve("DGX A100").candidates == ("NVIDIA A100 40GB", "NVIDIA A100 80GB")
    assert [resolver.resolve(text).status for text in ("v2.8", "release v3-8", "m5.large")] == ["unknown"] * 3


def test_every_machine_is_found_within_a_text(resolver):
    for name in resolver.machines.names:
        machine, found = resolver.machines.exact(name.casefold()), resolver.resolve(f"type: 3x {name}")
        assert (found.machine, found.count) == ((name, 3 * machine.gpus) if machine.gpus >= 1 else (None, 1)), name


DEVICES = ["H100", "NVIDIA H100 PCIe", "A100-80GB", "rtx3090", "RTX 4070 Ti Super", "MI300X", "Tesla T4", "L40S"]
DEVICES += ["RX 7900 XTX", "Gaudi 2", "Titan Xp", "A10G", "RTX 6000 Ada", "TPU v6e", "Arc B580", "P102-100"]
DEVICES += ["Titan V", "RX 7900 XT", "DGX Spark"]
READ = ["{n}x {d}", "{n} x {d}", "{n}*{d}", "{n} {d}", "{n}-{d}", "{n:,}x {d}", "gpu:{d}:{n}(S:0-1)", "{d}, qty {n}"]
READ += ["{d} ({n} GPUs)", "{n} GPUs: {d}", "host7: {n}x {d}, 64GB RAM"]
EITHER = ["{d} x{n}", "{d}x{n}", "{d} * {n}", "{d} {n}x", "{d}-{n}", "{d} ({n})", "{d}: {n}", "{d}={n}", "x{n} {d}"]
EITHER += ["({n}) {d}", "rent {n} {d}", "foo {n} {d}", "{n}x foo {d}", "{d} foo x{n}", "{d} PCIe x{n}", "{d}, {n}"]
NUMBERS = st.integers(2, 15) | st.sampled_from([17, 36, 72, 128, 256, 384])


@settings(max_examples=1500)
@given(st.sampled_from(READ + EITHER), NUMBERS, st.sampled_from(DEVICES))
def test_no_stated_count_is_lost(resolver, form, count, device):
    alone, found = resolver.resolve(device), resolver.resolve(form.format(n=count, d=device))
    if form in READ:
        assert (found.name, found.count) == (alone.name, count)
    elif found.name and not found.machine:
        assert found.count == count


@settings(max_examples=300)
@given(
    st.lists(st.integers(1, 9), min_size=2, max_size=4),
    st.sampled_from([" + ", ", ", " and "]),
    st.sampled_from(DEVICES),
)
def test_parts_of_one_device_add_up(resolver, counts, joint, device):
    assert resolver.resolve(joint.join(f"{count}x {device}" for count in counts)).count == sum(counts)


def _hex(length):
    """Hex digits, rich in the pieces that models are made of."""
    pieces = st.sampled_from([*"0123456789abcdef", "a100", "b200", "4090", "3090", "a30", "a10", "a4000", "a2", "580"])
    return st.lists(pieces, min_size=length, max_size=length).map(lambda each: "".join(each)[:length])


IDS = st.one_of(
    st.tuples(*map(_hex, (8, 4, 4, 4, 12))).map("-".join),
    st.tuples(_hex(10), _hex(5)).map("-".join),
    st.tuples(*[_hex(2)] * 6).map(":".join),
    *map(_hex, (7, 12, 16, 40)),
)


@settings(max_examples=2000)
@given(st.sampled_from(["{}", "GPU-{}", "Uuid: GPU-{}", "trainer-{}", "commit {}", "cache/{}/rank_0", "gpu {}"]), IDS)
def test_ids_and_hashes_never_match(resolver, form, text):
    assert resolver.resolve(form.format(text)).name is None


def test_words_are_seed_rows(seeds, db):
    texts = ["Zorbex RTX PRO 6000 Quine", "Zorbex 3080", "a brace 4090"]
    assert [each["name"] for each in answers("resolve", *texts, ok=False)] == [None, None, None]
    for word, kind, means in (("quine", "neutral", ""), ("zorbex", "maker", ""), ("brace", "number", "2")):
        add(seeds / "words.csv", word=word, kind=kind, means=means)
    etl("load")
    assert answer("resolve", texts[0])["name"] == "NVIDIA RTX PRO 6000 Blackwell"
    assert answer("resolve", texts[1] + " Ti")["name"] == "NVIDIA RTX 3080 Ti"
    assert answer("resolve", texts[2])["count"] == 2
