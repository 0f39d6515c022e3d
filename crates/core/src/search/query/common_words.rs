//! Words that say little about what a query is for.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::search::index::{Analyzer, Term};

const STOP_WORDS: &str = "a about after all also am an and any are as at be been before but by can could did do does \
    for from had has have he her him his how i if in into is it its me my of on or our s she so t than that the their \
    them then there these they this those to us was we were what when where which who whom why will with would you your \
    的 了 是 在 我 你 他 她 它 们 这 那 哪 和 与 就 都 也 吗 呢 吧 啊 么 怎 什 个 の は を に が で と も た て か";
/// Frequent in any English text, although one project's logs may be too few to show it.
const GENERIC_WORDS: &str = "above according across again against ago along already always among another anything \
    around because being below besides between both come describe discuss during each earlier either else ever every \
    few further get give go here however just keep kind know last let like likely make many may mention might more \
    most much must need neither no nor not now off often once one only other out over own previous put recent same say \
    see shall share should since some something sort still such take tell thing think through together too toward try \
    type under until up upon use very via want way well whether while whose within without yet";

pub static STOP_TERMS: LazyLock<FxHashSet<Term>> = LazyLock::new(|| collect_terms(STOP_WORDS));
pub static GENERIC_TERMS: LazyLock<FxHashSet<Term>> = LazyLock::new(|| collect_terms(GENERIC_WORDS));

fn collect_terms(words: &str) -> FxHashSet<Term> {
    Analyzer::default().collect_tokens(words).iter().map(|token| token.term).collect()
}
