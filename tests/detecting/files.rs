//! Files that change together.

use super::History;

#[test]
fn files_that_change_together_for_days_are_a_rule() {
    let rule = History::new()
        .each(&[(); 5], |session, ()| {
            session.edit("api/schema.sql").edit("web/models.ts").edit("web/models.test.ts")
        })
        .only_candidate();
    assert_eq!(rule["title"], "Keep `schema.sql` and `models.ts` in step");
}

#[test]
fn a_file_with_its_test_or_header_is_no_lesson() {
    History::new()
        .each(&[(); 5], |session, ()| {
            session.edit("src/cart.c").edit("include/cart.h").edit("tests/test_cart.c")
        })
        .proposes_nothing();
}
