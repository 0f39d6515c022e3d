//! English inflections that the stemmer does not reduce.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each entry is a base form followed by its inflections. Those that are also common words of their own, such as
/// `left` and `bit`, are absent.
const ENTRIES: &str = "\
    become:became begin:began:begun break:broke:broken bring:brought build:built buy:bought catch:caught \
    child:children choose:chose:chosen come:came draw:drew:drawn drive:drove:driven eat:ate:eaten fall:fell:fallen \
    feel:felt fight:fought find:found fly:flew:flown forget:forgot:forgotten freeze:froze:frozen get:got:gotten \
    give:gave:given go:went:gone:goes grow:grew:grown hang:hung hear:heard hide:hid:hidden hold:held index:indices \
    keep:kept know:knew:known lose:lost make:made mean:meant meet:met override:overrode:overridden \
    overwrite:overwrote:overwritten pay:paid rebuild:rebuilt rerun:reran rewrite:rewrote:rewritten ride:rode run:ran \
    say:said see:saw:seen sell:sold send:sent show:shown sing:sang:sung sleep:slept speak:spoke:spoken spend:spent \
    stick:stuck swim:swam take:took:taken teach:taught tell:told think:thought throw:threw:thrown \
    understand:understood undo:undid:undone wake:woke wear:wore:worn win:won write:wrote:written";

static BASE_FORMS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut base_forms = FxHashMap::default();
    for (base_form, inflections) in ENTRIES.split(' ').filter_map(|entry| entry.split_once(':')) {
        base_forms.extend(inflections.split(':').map(|inflection| (inflection, base_form)));
    }
    base_forms
});

/// `word` is lowercase, and is returned as it is unless it is an irregular inflection.
pub fn get_base_form(word: &str) -> &str {
    BASE_FORMS.get(word).copied().unwrap_or(word)
}
