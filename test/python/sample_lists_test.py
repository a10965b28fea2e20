"""The commands that take many samples, and the lists and truth files that people give them."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import seeds
from onnx_net import Net

PHOTO = Path(__file__).parents[1] / "tools/photos/rgb.png"
NAMES = ["=1+1.npy", "@sum.npy", "a, b.npy", 'café "x".NPY', "sub/ lead;.npy"]


def save(path, array):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.save(file, np.float32(array))


@pytest.fixture
def two_inputs(command, tmp_path, random):
    """Quantizes a model of two inputs, and gives the file."""
    net = Net()
    y = net.MatMul(net.Concat(net.input((1, 2), name="a"), net.input((1, 3), name="b"), axis=1), net.normal(5, 4))
    (tmp_path / "m.onnx").write_bytes(net.file(y))
    for name in NAMES:
        save(tmp_path / "my data/a" / name, random.random((1, 2)))
        save(tmp_path / "my data/b" / name, random.random((1, 3)))
    (tmp_path / "my data/a/._hidden.npy").write_text("what macOS leaves")
    (tmp_path / "my data/a/notes.txt").write_text("no sample")

    def quantize(source, status=0):
        result = command("quantize", "m.onnx", "q.weebill", "--calibrate", source, status=status)
        return result.stderr if status else (tmp_path / "q.weebill").read_bytes()

    return quantize


def test_a_list_reads_back_and_has_no_formula(command, tmp_path, two_inputs):
    expected = two_inputs("my data")
    command("list", "b=my data/b", "a=my data/a", "--output", "my data/b/list.csv")
    (tmp_path / "printed.csv").write_text(command("list", "my data/a", "my data/b").stdout)
    for name in ("my data/b/list.csv", "printed.csv"):
        assert two_inputs(name) == expected
        rows = list(csv.reader((tmp_path / name).read_text().splitlines()))[1:]
        assert len(rows) == len(NAMES)
        assert all(
            cell[0] in "./" and (tmp_path / name).parent.joinpath(cell).is_file() for row in rows for cell in row
        )


@pytest.mark.parametrize(
    ("start", "separator", "end"),
    [
        ("", ",", "\n"),
        ("\ufeffa,b\r\n", ",", "\r\n\r\n"),
        ("one;two\r", ";", "\r"),
        ("\n", "\t", "\t\n"),
        ("sep=;\nSamples of May\na;b\n", ";", "\n"),
    ],
)
def test_lists_as_people_save_them(tmp_path, two_inputs, start, separator, end):
    with (tmp_path / "my data/list.csv").open("w", newline="") as file:
        file.write(start)
        csv.writer(file, delimiter=separator, lineterminator=end).writerows(
            [f"a/{name}", f"b/{name}"] for name in NAMES
        )
    assert two_inputs("my data/list.csv") == two_inputs("my data")


def test_columns_that_hold_no_samples(tmp_path, two_inputs):
    def quantize(header, line, status=0):
        with (tmp_path / "my data/list.csv").open("w", newline="") as file:
            rows = [[cell.format(name) for cell in line] for name in NAMES]
            csv.writer(file).writerows([header, *rows])
        return two_inputs("my data/list.csv", status)

    expected = two_inputs("my data")
    assert quantize(["", "b", "class", "A"], ["7", "b/{}", "3", "a/{}"]) == expected
    assert quantize([], ["a/{}", "cat", "b/{}", ""]) == expected
    for path in (tmp_path / "my data").glob("*/café*"):
        path.rename(path.with_name(path.name.replace("é", "e\u0301")))
    assert quantize(["mask", "a", "b"], ["b/{}", "a/{}", "b/{}"]) == expected
    assert "line 2 has 3 files, and the model takes 2" in quantize([], ["b/{}", "a/{}", "b/{}"], 1)
    assert 'no column for "b"' in quantize(["a", "c"], ["a/{}", "b/{}"], 1)
    assert 'line 2 names "c/=1+1.npy", which is no file' in quantize(["a", "b"], ["a/{}", "c/{}"], 1)


def test_a_folder_of_npz_files(tmp_path, two_inputs):
    (tmp_path / "both").mkdir()
    for number, name in enumerate(NAMES):
        np.savez(tmp_path / f"both/{number}.npz", **{key: np.load(tmp_path / "my data" / key / name) for key in "ba"})
    assert two_inputs("both") == two_inputs("my data")


def test_links_are_followed_and_what_is_skipped_is_counted(command, tmp_path):
    for name in ("set/a.WEBP", "set/b.tiff", "set/c.heic", "set/.d.png", "more/e.npz"):
        save(tmp_path / name, [0])
    for name, target in {"linked": "../more", "loop": ".", "up": "..", "broken.png": "nowhere"}.items():
        (tmp_path / "set" / name).symlink_to(target)
    result = command("list", "x=y=set")
    assert result.stdout.split() == ["x=y", f"{tmp_path}/set/a.WEBP", f"{tmp_path}/set/linked/e.npz"]
    for phrase in ("2 files as no photo", "1 file as hidden", "1 file as a broken link", "2 files as a loop"):
        assert phrase in result.stderr


def test_a_bad_sample_is_named(tmp_path, two_inputs):
    path = tmp_path / "my data/b/a, b.npy"
    for array, phrase in [([[1, np.nan, 2]], '"b" holds a NaN'), ([[1, 2]], "[1, 3], not [1, 2]")]:
        save(path, array)
        message = two_inputs("my data", 1)
        assert "b/a, b.npy" in message
        assert phrase in message
    path.write_text("words")
    assert "b/a, b.npy: it is damaged" in two_inputs("my data", 1)
    path.unlink()
    assert "lacks the sample a, b" in two_inputs("my data", 1)
    assert not (tmp_path / "q.weebill").exists()


@pytest.fixture
def accuracy(command, tmp_path):
    """Each sample is its own scores, by which class 0 is the best and class 6 the worst."""
    for name, op_type in (("m.onnx", "Relu"), ("other.onnx", "Neg")):
        net = Net()
        (tmp_path / name).write_bytes(net.file(getattr(net, op_type)(net.input((1, 7)))))
    for name in ["a b.npy", "c, d.npy", "sub/é.npy", "z.npy"]:
        save(tmp_path / "set" / name, [[7, 6, 5, 4, 3, 2, 1]])
    (tmp_path / "labels.txt").write_text("zero\nn01 one\ntwo, deux\nthree\nfour\nfive\nsix\n")

    def score(truth, *arguments, status=0):
        (tmp_path / "truth.txt").write_bytes(seeds.keep("list", truth.encode()))
        result = command(
            "accuracy", "m.onnx", "set", "--truth=truth.txt", "--labels=labels.txt", "--json", *arguments, status=status
        )
        return result.stderr if status else json.loads(result.stdout)

    return score


@pytest.mark.parametrize(
    "truth",
    [
        'a b.npy,0\n"c, d.npy",1\nsub/é.npy,2\nz.npy,5\n',
        "\ufefffile,class\r\n\r\nz.npy, 5\r\né.npy ,2\r\nc, d.npy,1\r\nset/a b.npy,0",
        "a b.npy 0\nc, d.npy  1\nsub/é.npy 2\nz.npy 5\n\n",
        "name\tlabel\na b\tzero\nc, d\tn01\né\ttwo, deux\nz\tfive\n",
        "a b.npy;zero\rc, d.npy;n01 one\ré.npy;two\rz.npy;5\r",
        "0\n1\n2\n5\n",
        'class,file\n0.0,a b.npy\n,\n1.0,"c, d.npy"\n2.0,é.npy\n5.0,z.npy\n',
        'class,file\n5,z.npy\n2,é.npy\n1,"c, d.npy"\n0,a b.npy\n',
        "a b.npy,0,seen\nc, d.npy,1,seen\né.npy,2,\nz.npy,5,\n",
        "5,z\n2,é\n1,c, d\n0,a b\n3,absent\n",
        "sep=;\nClasses of 2024\nfile;class\na b.npy;0\nc, d.npy;1\nabsent;3\né.npy;2\nz.npy;5\n",
        'file,id,class\na b.npy,3,0\n"c, d.npy",2,1\né.npy,1,2\nz.npy,0,5\n',
        ',file,label\n0,a b.npy,0\n1,"c, d.npy",1\n2,é.npy,2\n3,z.npy,5\n',
        "Predicted;Class ID;Class name;Image\n6;0;zero;a b\n6;1;n01;c, d\n6;2;two;é\n6;5;five;z\n",
        ",class\n0,0\n1,1\n2,2\n3,5\n",
        'a b.npy," zero "\n"c, d.npy",1\ne\u0301.npy,2\nz.npy,5\n',
        "My classes\nclass\nzero\nn01\ntwo, deux\nfive\n",
    ],
)
def test_truth_files_as_people_save_them(accuracy, truth):
    assert accuracy(truth) == {"samples": 4, "top1": 0.25, "top2": 0.5, "top3": 0.75, "top4": 0.75, "top5": 0.75}


def test_truth_files_that_do_not_fit(accuracy):
    assert "3 classes without a file's name, for 4 files" in accuracy("0\n1\n2\n", status=1)
    assert "no class for set/c, d.npy" in accuracy("a b.npy,0\n", status=1)
    assert "the class 7, and the model has 7" in accuracy("z.npy,7\n", status=1)
    assert '"seven" is not a number' in accuracy("z.npy,seven\n", status=1)
    assert "names no sample" in accuracy("0,e.npy\n1,f.npy\n2,g.npy\n5,h.npy\n", status=1)
    assert '"c d.npy" in line 2 is no sample' in accuracy("a b.npy,0\nc d.npy,1\n", status=1)
    for truth in (",file\n0,z.npy\n", "file\nz.npy\n"):
        assert "line 2 has no class" in accuracy(truth, status=1)
    assert "two classes for z.npy" in accuracy("z.npy,1\nz.npy,2\n", status=1)


def test_what_is_ambiguous_is_refused_until_an_option_settles_it(accuracy, tmp_path):
    rows = "a b,1,0\nc, d,1,0\né,1,0\nz,1,0\n"
    assert "which of the columns 2 and 3" in accuracy(rows, status=1)
    for header in ("file,old,new\n", "file,label,class\n"):
        assert "--truth-column" in accuracy(header + rows, status=1)
    assert accuracy("file,old,new\n" + rows, "--truth-column=new")["top1"] == 1
    (tmp_path / "labels.txt").write_text("1\n2\n3\n4\n5\n6\n7\n")
    assert "--truth-as" in accuracy("1\n1\n1\n2\n", status=1)
    assert accuracy("1\n1\n1\n2\n", "--truth-as=names")["top1"] == accuracy("1\n1\n1\n7\n")["top1"] == 0.75
    assert accuracy("1\n1\n1\n2\n", "--truth-as=numbers")["top1"] == 0
    (tmp_path / "labels.txt").write_text("a\nb\nc\nd\ne\nf\n")
    assert "6 labels, and the network has 7" in accuracy("a\na\na\na\n", status=1)
    assert accuracy("background\na\na\na\n", "--background")["top1"] == 0.25


def test_samples_whose_names_are_numbers(accuracy, tmp_path):
    for number, path in enumerate(sorted((tmp_path / "set").rglob("*.npy"))):
        path.rename(tmp_path / f"set/{number}.npy")
    for truth in ("3,0\n2,0\n1,0\n0,1\n9,2\n", "0,3\n0,2\n0,1\n1,0\n", "0,3.npy\n0,2.npy\n0,1.npy\n1,0.npy\n"):
        assert accuracy(truth)["top1"] == 0.75


def test_an_offset_and_another_model(accuracy):
    report = accuracy("0\n0\n0\n0\n", "--truth-offset=1", "--against=other.onnx")
    assert (report["top1"], report["top2"], report["agreement"]) == (0, 1, 0)
    assert report["snr_db"] == pytest.approx(-6.02, abs=0.01)
    assert accuracy("0\n0\n0\n0\n", "--against=m.onnx")["agreement"] == 1


def test_tensor(command, tmp_path):
    for path in PHOTO.parent.iterdir():
        seeds.keep("photo", path.read_bytes())
    pixels = np.asarray(Image.open(PHOTO))[None]
    command("tensor", PHOTO, "x.npy", "--shape=1,16,24,3", "--type=uint8")
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), pixels, strict=True)
    net = Net()
    (tmp_path / "m.onnx").write_bytes(net.file(net.Relu(net.input((1, 3, 16, 24)))))
    command("tensor", PHOTO, "x.npy", "--model=m.onnx", "--mean=0")
    np.testing.assert_allclose(np.load(tmp_path / "x.npy"), pixels.transpose(0, 3, 1, 2) / 255, atol=1e-6)
    command("tensor", PHOTO, "x.npy", "--pixels=keras")
    assert np.load(tmp_path / "x.npy").shape == (1, 224, 224, 3)
