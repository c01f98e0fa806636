import pytest

from tests.trees import write


@pytest.mark.parametrize(
    ("comment", "query"),
    [
        ("毎晩ERPと同期する", "erp"),
        ("주문을API로보낸다", "API"),
        ("vérifie la référence", "reference"),
        ("envia la notificacion", "notificación"),
        ("kiểm tra đơn hàng", "don hang"),
        ("ส่งอีเมลยืนยันคำสั่งซื้อ", "คำสั่งซื้อ"),
        ("ລະບົບຊຳລະເງິນລົ້ມເຫຼວ", "ເງິນ"),
        ("ការទូទាត់បានបរាជ័យ", "ទូទាត់"),
        ("ငွေပေးချေမှုမအောင်မြင်ပါ", "ပေးချေ"),
        ("भुगतान विफल रहा", "भुगतान"),
    ],
)
def test_a_word_is_found_in_any_script(root, repo, comment, query):
    write(root, {"a.py": "def idle():\n    return 0\n", "b.py": f"def run():\n    # {comment}\n    pass\n"})
    assert [hit.path for hit in repo.search(query)] == ["b.py"]


@pytest.mark.parametrize(
    "query", ["accesstoken", "userid", "accesstokenstore", "where is the accesstoken renewed late"]
)
def test_words_run_together_find_part_of_a_name(root, repo, query):
    write(root, {"a.js": "function openAccessTokenStoreByUserId() {}", "b.js": "function spare() {}"})
    assert [hit.path for hit in repo.search(query)] == ["a.js"]


def test_a_compound_that_one_file_holds_whole_is_also_found_apart(root, repo):
    write(root, {"a.py": "def page_size(): ...", "b.py": "def clamp_page_size_option(): ..."})
    assert [hit.path for hit in repo.search("pagesize")] == ["a.py", "b.py"]


@pytest.mark.parametrize(
    ("task", "named"),
    [
        ("check the shipping_address", {"check", "address"}),
        ("validating billingAddresses", {"validate", "address"}),
        ("the telephone is wrong", {"téléphone"}),
        ("检查地址格式", {"检查", "查地", "地址"}),
    ],
)
def test_a_reason_names_only_words_that_the_file_has(root, repo, task, named):
    write(root, {"a.py": "def check(address):\n    # téléphone 检查地址\n    validate(address)\n"})
    (reason,) = (each for each in repo.build_context(task).files[0].reasons if each.startswith("matches "))
    assert set(reason.removeprefix("matches ").split(", ")) == named
