import pytest

from lodemap.parsers.registry import language_of
from tests.index.resolve.marked import check


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.m", b'#import "a.h"\n', "objc"),
        ("a.h", b"// A lamp.\n@interface Lamp : Base\n@end\n", "objc"),
        ("a.h", b"int lamp(void);\n", "c"),
        ("a.m", b"function y = lamp(x)\nend\n", "text"),
    ],
)
def test_a_shared_extension_is_claimed_by_content(name, text, language):
    assert language_of(name, text) == language


def test_messages_go_through_the_header_to_the_implementation(root):
    check(
        root,
        """
        --- Lamp.h
        @interface Lamp : NSObject
        @property Lamp *twin;
        + (void)reset;
        - (void)dimTo:(int)level by:(int)step;
        @end
        --- Lamp.m
        #import "Lamp.h"                    // imports Lamp.h
        @implementation Lamp
        + (void)reset {}
        - (void)dimTo:(int)level by:(int)step {
          [self.twin dimTo:1 by:2];         // calls Lamp.m:Lamp.dimTo
        }
        @end
        --- Room.m
        #import "Lamp.h"
        int count(void) { return 1; }
        @implementation Room
        - (void)leave:(Lamp *)lamp other:(id)other {
          [lamp dimTo:count() by:1];        // calls Lamp.m:Lamp.dimTo Room.m:count
          [Lamp reset];                     // calls Lamp.m:Lamp.reset
          [other reset];                    // calls nothing
        }
        @end
        """,
    )
