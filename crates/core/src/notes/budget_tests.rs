use proptest::prelude::*;

use super::*;

const DEFAULT_BUDGET: TextSize = TextSize { lines: 200, bytes: 25_000 };

struct LoadedNote {
    name: String,
    text: String,
    omitted_lines: Option<[usize; 2]>,
}

/// `texts[0]` is named `first_name`, and the others are named by their index.
fn load_notes(first_name: &str, texts: &[String], budget: TextSize) -> Vec<LoadedNote> {
    let format_name = |index| if index == 0 { first_name.into() } else { format!("{index:03}.md") };
    let paths: Vec<_> = (0..texts.len()).map(|index| Scope::User.get_root().join(&format_name(index))).collect();
    let mut allocations: Vec<_> = paths.iter().zip(texts).map(|(path, text)| Allocation::new(path, text)).collect();
    allocations.sort_by_key(|allocation| allocation.path);
    distribute_budget(&mut allocations, budget);
    let convert_allocation = |allocation: &Allocation| LoadedNote {
        name: allocation.path.relative_path().into(),
        text: allocation.get_loaded_text().into(),
        omitted_lines: allocation.get_omission().map(|omission| [omission.first_line, omission.last_line]),
    };
    allocations.iter().map(convert_allocation).collect()
}

fn count_loaded_lines(first_name: &str, line_counts: &[usize]) -> Vec<usize> {
    let texts: Vec<_> = line_counts.iter().map(|&count| "x\n".repeat(count)).collect();
    load_notes(first_name, &texts, DEFAULT_BUDGET).iter().map(|note| note.text.lines().count()).collect()
}

#[test]
fn long_notes_share_what_short_notes_leave() {
    assert_eq!(count_loaded_lines("000.md", &[300, 2, 300]), [99, 2, 99]);
}

#[test]
fn whole_notes_precede_parts() {
    let line_counts = count_loaded_lines("000.md", &[3; 100]);
    assert_eq!(line_counts[..66], [3; 66]);
    assert_eq!(line_counts.iter().sum::<usize>(), 200);
}

#[test]
fn an_index_is_first_and_a_long_one_leaves_half_of_the_budget() {
    assert_eq!(count_loaded_lines("MEMORY.md", &[150, 30, 30]), [150, 30, 20]);
    assert_eq!(count_loaded_lines("memory.md", &[500, 60, 30]), [110, 60, 30]);
    assert_eq!(load_notes("index.md", &["a\n".into(), "b\n".into()], DEFAULT_BUDGET)[0].name, "index.md");
}

#[test]
fn front_matter_is_loaded_only_if_everything_fits() {
    let text = "---\nname: a\ndescription: b\ntype: user\n---\n\nThe fact.\n".to_owned();
    assert_eq!(load_notes("000.md", std::slice::from_ref(&text), DEFAULT_BUDGET)[0].text, text);
    assert!(load_notes("000.md", &vec![text; 34], DEFAULT_BUDGET).iter().all(|note| note.text == "The fact.\n"));
}

#[test]
fn an_omission_has_the_line_numbers_of_the_file() {
    let text = format!("---\nname: a\n---\n{}", "x\n".repeat(205));
    assert_eq!(load_notes("000.md", &[text], DEFAULT_BUDGET)[0].omitted_lines, Some([204, 208]));
}

#[test]
fn an_oversized_line_is_truncated_and_displaces_no_note() {
    let notes = load_notes("000.md", &["🦊".repeat(75_000), "short\n".into()], DEFAULT_BUDGET);
    assert_eq!((notes[0].text.len(), &*notes[1].text), (24_992, "short\n"));
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(300))]

    #[test]
    fn prefixes_stay_within_both_limits_and_are_whole_if_they_fit(
        texts in prop::collection::vec("([a𠮷\n]{1,60})|(𠮷{60,200}\na)", 0..6), lines in 0..80usize, bytes in 0..1500usize,
    ) {
        let budget = TextSize { lines, bytes };
        let loaded_texts: Vec<_> = load_notes("MEMORY.md", &texts, budget).into_iter().map(|note| note.text).collect();
        let fits = |texts: &[String]| sum_sizes(texts.iter().map(|text| TextSize::measure_text(text))).fits_in(budget);
        prop_assert!(fits(&loaded_texts));
        prop_assert!(texts.iter().zip(&loaded_texts).all(|(text, prefix)| text.starts_with(prefix)));
        prop_assert_eq!(loaded_texts == texts, fits(&texts));
    }
}
