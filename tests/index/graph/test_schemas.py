"""Links between schemas and code. A line is listed as `path:line kind`, with `?` after a guess."""

import random

from lodemap.parsers.extract import extract
from tests.index.resolve.marked import check, repository

PROTOBUF = """
    --- proto/post/money.proto
    package post.types;
    message Money { int64 minor_units = 1; }
    --- proto/post/post.proto
    package post.v1;
    import "post/money.proto";      // imports proto/post/money.proto
    message QuoteRequest { types.Money insured_for = 1; }
    service Post { rpc GetQuote(QuoteRequest) returns (post.types.Money); }
    --- go.mod
    module shop
    --- pb/post.pb.go
    // source: post/post.proto
    package pb
    type QuoteRequest struct { InsuredFor int }
    type Other struct { InsuredFor int }
    type PostClient interface { GetQuote(r *QuoteRequest) }
    --- server.go
    package main
    import "shop/pb"
    type server struct{}
    func (s *server) GetQuote(r *pb.QuoteRequest, o pb.Other) int {
        _ = o.InsuredFor
        return r.InsuredFor
    }
    --- client.go
    package main
    import "shop/pb"
    func getQuote(c pb.PostClient) { c.GetQuote(nil) }
    --- client.py
    stub = post_pb2_grpc.PostStub(channel)
    stub.GetQuote(request)
    --- poem.py
    def get_quote(): library.get_quote()
    """
GRAPHQL = """
    --- schema.graphql
    type Query { author(id: ID): Author }
    type Author { name: String, books: [Book!]! }
    type Book { name: String }
    --- page.graphql
    query Shelf {
      author(id: 1) {
        title: name
        books {
          name
        }
      }
    }
    --- page.ts
    import { useShelfQuery } from "./missing";
    const BRIEF = gql`
      fragment Brief on Book { name }
    `;
    class Store { query(author) { name } }
    --- schema.py
    class Query:
        def resolve_author(self): ...
    class Book:
        name = ""
    """
SQL = """
    --- schema.sql
    CREATE TABLE order_lines (
      unit_price int
    );
    CREATE TABLE notes (line int REFERENCES order_lines (id));
    -- Never delete from order_lines.
    --- store.py
    from order_lines import select
    def load(db):
        db.run("select unit_price from order_lines where id = :unit_price")

        db.run('UPDATE "order_lines" SET n = order_lines.unit_price')

        db.run("select unit_price from order_lines_old")

        log("could not update order_lines")
    class OrderLine:
        __tablename__ = "order_lines"
        unit_price = 0
    --- README.md
    Select one from order_lines.
    """
MYBATIS = """
    --- res/CrateMapper.xml
    <mapper namespace="depot.CrateMapper">
      <resultMap id="full" type="depot.Crate">
        <collection property="items" ofType="depot.Item">
          <result property="label" column="label"/>
        </collection>
        <result property="label" column="label"/>
      </resultMap>
      <!-- <select id="load"/> -->
      <select resultMap="full"
              id="load">select label from crate where a > 1</select>
    </mapper>
    --- res/OtherMapper.xml
    <mapper namespace="depot.OtherMapper"><select id="load"/></mapper>
    --- CrateMapper.java
    package depot;
    interface CrateMapper { Crate load(); }
    interface OtherMapper { Crate load(); }
    class Crate { String label; }
    class Item { String label; }
    --- schema.sql
    CREATE TABLE crate (id int);
    """


def lines(references):
    return {
        f"{each.path}:{each.line} {each.kind}{'?' * (each.confidence == 'guess')}"
        for each in references
        if each.kind != "mention"
    }


def test_protobuf_imports_and_types_resolve_between_files(root):
    check(root, PROTOBUF)
    with repository(root, PROTOBUF) as repo:
        assert lines(repo.references("Money")) == {
            "proto/post/post.proto:3 use",
            "proto/post/post.proto:4 use",
        }


def test_protobuf_names_link_to_clients_and_handlers(root):
    with repository(root, PROTOBUF) as repo:
        rpc = lines(repo.references("proto/post/post.proto:Post.GetQuote"))
        assert rpc == {"client.go:3 call", "client.py:2 call?", "server.go:4 implements?"}
        assert lines(repo.references("QuoteRequest.insured_for")) == {"server.go:6 use"}
        assert lines(repo.callers("server.GetQuote")) >= {"client.go:3 call?", "client.py:2 call?"}
        assert not any("client" in each for each in lines(repo.callers("poem.py:get_quote")))


def test_graphql_fields_follow_the_type_of_their_selection(root):
    with repository(root, GRAPHQL) as repo:
        assert lines(repo.references("schema.graphql:Author.name")) == {"page.graphql:3 use"}
        name = lines(repo.references("schema.graphql:Book.name"))
        assert name == {"page.graphql:5 use", "page.ts:3 use", "schema.py:4 implements?"}
        book = lines(repo.references("schema.graphql:Book"))
        assert book == {"schema.graphql:2 use", "page.ts:3 use", "schema.py:3 implements?"}
        author = lines(repo.references("schema.graphql:Query.author"))
        assert author == {"page.graphql:2 use", "schema.py:2 implements?"}
        assert lines(repo.references("resolve_author")) == {"schema.graphql:1 use?", "page.graphql:2 use?"}
        assert lines(repo.references("Shelf")) == {"page.ts:1 import?"}


def test_sql_names_link_to_statements_and_models(root):
    with repository(root, SQL) as repo:
        assert lines(repo.references("schema.sql:order_lines")) == {
            *("schema.sql:4 use", "store.py:3 use", "store.py:5 use", "store.py:11 use"),
            "store.py:10 implements?",
        }
        column = lines(repo.references("schema.sql:order_lines.unit_price"))
        assert column == {"store.py:3 use?", "store.py:5 use", "store.py:12 implements?"}


def test_a_column_links_to_a_go_field_with_an_initialism(root):
    text = """
        --- schema.sql
        CREATE TABLE entries (owner_id int);
        --- entry.go
        package store
        type Entry struct { OwnerID int }
        type Other struct { OwnerID int }
        """
    with repository(root, text) as repo:
        assert lines(repo.references("entries.owner_id")) == {"entry.go:2 implements?"}


def test_a_mybatis_mapper_uses_its_interface_and_its_result_types(root):
    with repository(root, MYBATIS) as repo:
        assert lines(repo.references("CrateMapper.load")) == {"res/CrateMapper.xml:10 use"}
        assert lines(repo.references("Item.label")) == {"res/CrateMapper.xml:4 use"}
        assert lines(repo.references("Crate.label")) == {"res/CrateMapper.xml:6 use"}
        assert "res/CrateMapper.xml:10 use" in lines(repo.references("schema.sql:crate"))
        assert repo.dependencies("res/CrateMapper.xml") == ["CrateMapper.java"]


def test_a_damaged_mapper_is_still_scanned():
    chance, clean = random.Random(0), MYBATIS.partition("--- res/Other")[0]
    for _ in range(100):
        cut = chance.randrange(clean.index("<resultMap"), len(clean))
        text = clean[:cut] + chance.choice("<>/\"' ") + clean[chance.randrange(cut, len(clean)) :]
        assert [fact[0] for fact in extract("mybatis", text).imports] == ["depot.CrateMapper"], text
