"""Columns get their roles, and rows their kinds, from plain evidence. Otherwise the load asks."""

import gzip
import re
import shlex
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

import graphrec
from graphrec import FileOptions, GraphrecError, UsageError
from graphrec.datasets.reading import read_files
from graphrec.datasets.unpack import File
from graphrec.errors import command_line


def read(options=None, **tables):
    files = {
        name: File(name, text.encode()) if isinstance(text, str) else text for name, text in tables.items()
    }
    return read_files(**files, options=options)


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def kinds(data):
    return {event: meaning.kind for event, meaning in data.kinds.items()}


def question(**tables):
    """The command line's message, and each option that it offers on a line of its own."""
    caller = command_line.set(True)
    try:
        with pytest.raises(GraphrecError) as error:
            read(**tables)
    finally:
        command_line.reset(caller)
    offered = map(shlex.split, re.findall(r"^  --(.*)$", str(error.value), re.MULTILINE))
    return str(error.value), [FileOptions(**{name.replace("-", "_"): value}) for name, value in offered]


@pytest.mark.parametrize(
    ("header", "user", "item"),
    [
        ("author,film_id,user_id", "c", "b"),
        ("customer,author_id,book", "a", "c"),
        ("member_id,artist,song_id", "a", "c"),
        ("reader,movie,movie_id", "a", "c"),
        ("email,reviewer,product", "b", "c"),
        ("InvoiceNo,StockCode,CustomerID", "c", "b"),
        (":START_ID(User),:END_ID(Film),note:string", "a", "b"),
    ],
)
def test_an_id_beats_a_loose_name(header, user, item):
    assert rows(read(ratings=f"{header}\na,b,c\n").ratings) == [[user, item]]


def test_a_tables_own_id_beats_one_that_repeats():
    assert read(items="id,artist_id,name\ns1,7,Air\ns2,7,Sea\n").items["item"].tolist() == ["s1", "s2"]


@pytest.mark.parametrize(
    ("tables", "users", "items"),
    [
        ({"ratings": "user,book_id,isbn\nmo,1,X1\n", "items": "isbn,title\nX1,Kim\n"}, ["mo"], ["X1"]),
        ({"ratings": "user,sku\nmo,X1\n", "items": "product_id,sku,title\n1,X1,Pan\n"}, ["mo"], ["X1"]),
        (
            {"ratings": "user_id,email,item\n1,m@x,a\n", "trust": "email,follows\nk@x,m@x\n"},
            ["m@x", "k@x"],
            ["a"],
        ),
        ({"ratings": "id,user,product\n9,mo,5\n", "items": "id,title\n5,Pan\n"}, ["mo"], ["5"]),
        ({"ratings": "user_id,email,item\n1,m@x,a\n", "users": "user_id,email\n1,m@x\n"}, ["1"], ["a"]),
    ],
)
def test_files_join_on_the_column_that_they_share(tables, users, items):
    data = read(**tables)
    assert (data.user_ids.tolist(), data.item_ids.tolist()) == (users, items)


@pytest.mark.parametrize(
    ("table", "text", "said", "answers"),
    [
        ("ratings", "user,song,artist\nmo,Air,Bach\n", "could be the item", [["mo", "Air"], ["mo", "Bach"]]),
        ("ratings", "user,item,plays,clicks\nmo,a,7,2\n", "the rating", [["mo", "a", 7], ["mo", "a", 2]]),
        ("ratings", "user,lot,bin\nmo,a,b\n", "knows as item", [["mo", "a"], ["mo", "b"]]),
        ("ratings", "user,item,would buy\nmo,a,no\n", "'would buy'", [["mo", "a", 0], ["mo", "a"]]),
        ("ratings", "user,item,swipe\nmo,a,dislike\n", "'swipe'", [["mo", "a", "dislike"], ["mo", "a"]]),
        ("ratings", "user,item,qty,status\nmo,a,2,refunded\n", "'status'", [None, ["mo", "a", 2]]),
        ("ratings", "user,item,event\nmo,a,zap\n", "'zap'", [["mo", "a", "zap"], ["mo", "a"]]),
        (
            "trust",
            "user,follows,status\nmo,jo,blocked\nmo,al,active\n",
            "'status'",
            [["mo", "al"], ["mo", "jo"]],
        ),
        ("ratings", "5 21 22 23\n6 22 24 25\n", "list of ids", [["5", "21"], None]),
        ("ratings", "0,31,7,5\n1,32,7,4\n2,31,8,1\n", "index column", [["31", "7", 5], ["0", "31"], None]),
        ("ratings", "1,7,1700000000\n1,8,1700000500\n", "times in", [["1", "7", 1.7e9], None]),
    ],
)
def test_a_question_offers_options_that_work(table, text, said, answers):
    message, offered = question(**{table: text})
    assert said in message
    for options, first_row in zip(offered, answers, strict=True):
        if first_row:  # The others lead to a question about the kind.
            assert rows(getattr(read(options, **{table: text}), table))[0] == first_row


def test_python_is_told_of_its_own_arguments():
    frame = pd.DataFrame({"who": [1], "item": [2]})
    with pytest.raises(GraphrecError, match=r"options=FileOptions\(ratings_columns='user=who'\)") as error:
        graphrec.from_frames(frame)
    assert "--" not in str(error.value)
    assert list(
        graphrec.from_frames(frame, options=FileOptions(ratings_columns="user=who")).snapshot().users
    ) == [1]


@pytest.mark.parametrize(
    ("table", "text", "said"),
    [
        ("ratings", "customer,11,12,13\n1,4,0,3\n2,0,4,2\n", "wide matrix"),
        ("ratings", ",11,12\n1,4,0\n2,0,4\n", "wide matrix"),
        ("ratings", "user,Up,Heat,Jaws\nmo,4,,3\njo,1,4,2\n", "wide matrix"),
        ("ratings", "kunde,11,12,13\n1,4,0,3\n2,0,4,2\n3,1,1,1\n", "wide matrix"),
        ("trust", "user,friend\nmo,jo;al\njo,al\n", "'jo;al' is a list in one cell"),
        ("trust", "user,friend\nmo,jo al\njo,al\n", "list in one cell"),
        ("trust", 'user,friend\n1,"[7, 8]"\n', "list in one cell"),
        ("trust", '{"user": "mo", "friend": ["jo", "al"]}\n', "'jo, al' is a list in one cell"),
        ("ratings", 'user,products\nmo,"pan, pot"\n', "list in one cell"),
        ("ratings", "%%MatrixMarket matrix array real general\n1 1\n5\n", "`coordinate`"),
    ],
)
def test_other_layouts_are_refused_by_name(table, text, said):
    assert said in question(**{table: text})[0]


def test_commas_in_ids_are_not_lists():
    assert len(read(ratings='user,movie\nmo,"Fly, The"\njo,"Birds, The"\n').ratings) == 2
    assert len(read(trust='user,follows\n"Ng, Al","Ng, Jo"\n"Ng, Jo","Ng, Al"\n').trust) == 2


def test_an_empty_rating_does_not_make_a_line_a_list():
    assert len(read(ratings="4,10,5\n2,11,\n7,12,4\n").ratings) == 3


def test_adjacency_lines():
    text = "1 5 6 7 8\n2 5\n3\n4 6 9\n" + "5 " + " ".join(map(str, range(2000))) + "\n"
    assert read(ratings=text).ratings.groupby("user").size().to_dict() == {"1": 4, "2": 1, "4": 2, "5": 2000}
    named = read(FileOptions(trust_columns="truster,trustee..."), trust="mo,jo,al\njo,al\n")
    assert rows(named.trust) == [["mo", "jo"], ["mo", "al"], ["jo", "al"]]


def test_matrix_market():
    top = "%%MatrixMarket matrix coordinate"
    data = read(
        ratings=f"{top} real general\n% note\n2 9 2\n1 9 4.5\n2 1 3\n",
        trust=f"{top} pattern symmetric\n2 2 1\n2 1\n",
    )
    assert rows(data.ratings) == [["1", "9", 4.5], ["2", "1", 3]]
    assert sorted(rows(data.trust)) == [["1", "2"], ["2", "1"]]


def test_a_folder_of_parquet_parts():
    frame = pd.DataFrame({"user": ["007", "8"], "item": ["a", "b"], "event": ["view", "buy"]})
    frame.to_parquet("by_user", partition_cols=["user"])
    Path("by_user/_SUCCESS").touch()
    assert rows(read_files("by_user").ratings) == rows(frame)
    Path("parts").mkdir()
    frame[:1].to_parquet("parts/0.parquet")
    frame[1:].assign(time=5).to_parquet("parts/1.parquet")
    assert rows(read_files("parts").ratings) == [["007", "a", None, "view"], ["8", "b", 5, "buy"]]


def test_neo4j_admin_files():
    data = read(
        trust=":START_ID,:END_ID,:TYPE\nmo,jo,FOLLOWS\n",
        items="code:ID(Film),name:string,year:int,genres:string[],:LABEL\nf1,Up,2009,Family;Drama,Film\n",
    )
    assert rows(data.trust) == [["mo", "jo"]]
    assert data.items.to_dict("records") == [
        {"item": "f1", "title": "Up", "year": 2009, "genres": ["Family", "Drama"]}
    ]


def test_quotes_escaped_with_a_backslash():
    assert rows(read(items='"id","name"\n"1","A \\"B\\""\n"2","C"\n').items) == [["1", 'A "B"'], ["2", "C"]]
    assert rows(read(items='"id","name"\n"1","C:\\"\n"2","C"\n').items) == [["1", "C:\\"], ["2", "C"]]


def test_a_nested_detail_is_left_out_and_its_item_kept(caplog):
    caplog.set_level("INFO", "graphrec")
    assert rows(read(items='{"id": "a", "name": "Inn", "hours": {"mon": 9}}\n').items) == [["a", "Inn"]]
    assert "'hours' was left out" in caplog.text


def test_ids_saved_as_floats_meet_their_whole_forms(caplog):
    data = read(ratings="user,item\n4,a\n5,a\n", trust="truster,trustee\n4,5.0\n5,6.0\n")
    assert data.user_ids.tolist() == ["4", "5", "6"]
    assert read(ratings="user,item\n4.0,a\n").user_ids.tolist() == ["4.0"]
    assert "is stored so" in caplog.text


@pytest.mark.parametrize(
    ("column", "values", "options", "kind", "threshold"),
    [
        ("stars", [1, 1, 1, 5], {}, "stars", 3),
        ("quantity", [1, 2, 2, 40], {}, "count", None),
        ("recommended", ["True", "False"], {}, "stars", 0.6),
        ("Film-Rating", [7, 9], {}, "stars", 6),
        ("value", [12, 17], {"scale": (0, 20)}, "stars", 12),
        ("value", [12, 17], {"kind": "count"}, "count", None),
        ("plays", [12, 17], {"scale": (0, 20)}, "count", None),
    ],
)
def test_the_kind_is_declared_or_named(column, values, options, kind, threshold):
    text = f"user,item,{column}\n" + "".join(f"u{n},a,{value}\n" for n, value in enumerate(values))
    data = read(FileOptions(**options), ratings=text)
    assert (data.kinds[None].kind, data.kinds[None].threshold, len(data.ratings)) == (
        kind,
        threshold,
        len(values),
    )


def test_values_in_doubt_and_unknown_kinds_are_asked_about():
    assert "--kind count" in question(ratings="user,item,value\nmo,a,12\njo,a,17\n")[0]
    with pytest.raises(UsageError, match="Did you mean 'count'"):
        FileOptions(kind="counts")


def test_counts_add_up_but_stay_apart_by_time():
    text = "user,item,qty,time\nmo,a,5,10\nmo,a,-1,10\nmo,a,2,20\njo,a,,10\n"
    dated = read(ratings=text)
    assert rows(dated.ratings) == [["mo", "a", 4, 10], ["mo", "a", 2, 20], ["jo", "a", 1, 10]]
    assert (dated.counts()["ratings"], dated.repeats) == (2, 0)
    assert rows(read(FileOptions(ratings_columns="time="), ratings=text).ratings) == [
        ["mo", "a", 6],
        ["jo", "a", 1],
    ]


def test_each_event_settles_its_repeats_by_its_own_kind():
    text = "user,item,type,rating\nmo,a,View.\nmo,a,view\nmo,a,review,2\nmo,a,review,4\nmo,a,buy\nmo,a,buy\n"
    data = read(ratings=text)
    assert kinds(data) == {"buy": "like", "review": "stars", "view": "view"}
    assert rows(data.ratings) == [["mo", "a", 2, "view"], ["mo", "a", 4, "review"], ["mo", "a", None, "buy"]]
    assert kinds(read(FileOptions(kind=["Buy=count", "view=dislike"]), ratings=text)) == {
        "buy": "count",
        "review": "stars",
        "view": "dislike",
    }


def test_a_missing_rating_is_no_like():
    data = read(ratings="user,item,stars\nmo,a,4\nmo,b,NA\nmo,c,n/a\nmo,d,NaN\nmo,e,\n")
    assert (data.ratings["item"].tolist(), data.unrated) == (["a", "e"], 3)
    assert len(read(ratings="user,item,liked\nmo,a,1\nmo,b,NA\n").ratings) == 1
    assert len(read(ratings="user,item,event,stars\nmo,a,view,NA\nmo,b,rate,4\n").ratings) == 2


def test_trust_with_dates_and_blocks():
    text = "follower,followee,weight,since,blocked\nmo,jo,2,20,\nmo,jo,1,10,no\nmo,al,,30,yes\n"
    data = read(trust=text)
    assert (rows(data.trust), rows(data.blocks)) == ([["mo", "jo", 2, 20]], [["mo", "al"]])
    assert data.user_ids.tolist() == ["mo", "jo", "al"]
    assert "neither a block nor trust" in question(trust=text + "jo,al,,40,pending\n")[0]


def test_a_file_of_blocks_is_never_trust():
    text = "user_id,blocked_id\n1,2\n"
    data = read(question(trust=text)[1][0], trust=text)
    assert (data.trust, rows(data.blocks)) == (None, [["1", "2"]])


def test_numbered_column_names_are_not_loaded_as_a_rating():
    text = "0,1,2\n7,8,4\n9,8,5\n"
    assert "--ratings-columns user=0,item=1,rating=2" in question(ratings=text)[0]
    assert len(read(FileOptions(ratings_columns="user=0,item=1,rating=2"), ratings=text).ratings) == 2
    assert len(read(FileOptions(header=False), ratings=text).ratings) == 3


def test_flags_protect_unless_plainly_false_and_grant_only_if_plainly_true():
    text = "id,Display Name,is_private,banned,verified,age\n1,Mo,maybe,no,maybe,30\n2,007,0,X,Yes,\n3,,,,,\n"
    expected = [
        ["1", "Mo", True, False, False, 30],
        ["2", "007", False, True, True, None],
        ["3", *[None] * 5],
    ]
    frame = pd.DataFrame(
        [line.split(",") for line in text.splitlines()[1:]], columns=text.split("\n")[0].split(",")
    )
    for users in (text, frame):
        data = read(users=users)
        assert (list(data.users), rows(data.users)) == (
            ["user", "name", "private", "banned", "verified", "age"],
            expected,
        )


def test_an_oversized_archive_is_refused_without_being_held(monkeypatch):
    monkeypatch.setattr("graphrec.datasets.unpack._UNCOUNTED_BYTES", 2**22)
    monkeypatch.setattr("graphrec.core.limits.UNPACKED_BYTES", 2**27)
    member = gzip.compress(b"a" * 2**22)
    tracemalloc.start()
    try:
        with pytest.raises(GraphrecError, match="over the limit"):
            read(ratings=File("big.gz", member * 33))
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()


def test_an_archive_that_had_to_be_measured_is_then_read(monkeypatch):
    monkeypatch.setattr("graphrec.datasets.unpack._UNCOUNTED_BYTES", 5)
    assert rows(read(ratings=File("r.gz", gzip.compress(b"user,item\nmo,a\n"))).ratings) == [["mo", "a"]]


@pytest.mark.parametrize("units", ["id,text,years", ",,years", "(key),(text),"])
def test_a_row_of_units_is_no_user(units):
    people = f"user,name,age\n{units}\n1,Ana,30\n2,Ben,41\n"
    assert "line 2: it holds units" in question(users=people)[0]
    assert rows(read(FileOptions(skip_bad_rows=True), users=people).users) == [
        ["1", "Ana", 30],
        ["2", "Ben", 41],
    ]


@pytest.mark.parametrize("first", ["admin,Admin,\n1", "ana,Ana,unknown\nal", "id,Ida,52\n1"])
def test_an_odd_first_user_stays(first):
    assert len(read(users=f"user,name,age\n{first},Al,30\n2,Ben,41\n").users) == 3


@pytest.mark.parametrize(
    ("table", "text", "unset", "mark"),
    [
        ("trust", "follower_id,followee_id,deleted_at\na,b,NULL\na,c,{}\n", "", "2024-05-05"),
        ("ratings", "user,item,quantity,Is Returned\na,x,1,0\na,y,2,{}\n", "no", "yes"),
    ],
)
def test_rows_that_a_column_takes_back_are_a_question(table, text, unset, mark):
    assert len(getattr(read(**{table: text.format(unset)}), table)) == 2
    message, [answer] = question(**{table: text.format(mark)})
    assert "takes back" in message and len(getattr(read(answer, **{table: text.format(mark)}), table)) == 2


def test_the_proposed_kinds_make_no_like_of_a_refund():
    text = "user,item,event\na,x,paid\na,y,refunded\na,z,remove_from_cart\n"
    proposed = question(ratings=text)[1][0]
    assert kinds(read(proposed, ratings=text)) == {
        "paid": "like",
        "refunded": "dislike",
        "remove_from_cart": "view",
    }


@pytest.mark.parametrize(
    ("name", "least"), [("Rating (1-10)", 6), ("Stars (out of 10)", 6), ("Rating (2024)", 3)]
)
def test_a_header_may_state_the_scale(name, least):
    assert read(ratings=f"user,item,{name}\na,x,2\na,y,4\nb,y,5\n").kinds[None].threshold == least


def test_ratings_by_name_are_not_taken_for_a_table_of_items():
    text = "Name,Book,Stars\nAna,Kim,4\n"
    _, [answer] = question(ratings=text)
    assert rows(read(answer, ratings=text).ratings) == [["Ana", "Kim", 4]]


def test_a_flag_that_is_spelt_as_missing_is_neither_set_nor_cleared():
    users = read(users="user,banned,private\na,NA,NaN\nb,TRUE,FALSE\n").users
    assert rows(users) == [["a", None, None], ["b", True, False]]


@pytest.mark.parametrize(
    ("column", "still_open", "closed"),
    [("Account status", "active", "Closed"), ("is_deleted", "0", "1"), ("deleted_at", "false", "2024-01-31")],
)
def test_closed_accounts_in_a_users_file_are_a_question(column, still_open, closed):
    text = f"user,{column}\na,{still_open}\nc,\n"
    assert "banned" not in read(users=text).users
    _, [ban, count] = question(users=(text := f"{text}b,{closed}\n"))
    assert rows(read(ban, users=text).users) == [["a", False], ["c", None], ["b", True]]
    assert "banned" not in read(count, users=text).users
