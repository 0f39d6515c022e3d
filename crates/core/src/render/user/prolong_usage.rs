//! The help text of `/prolong`.

use crate::render::{Audience, Language};

pub fn get_usage(audience: Audience) -> &'static str {
    match audience.language {
        Language::English => {
            "\
The commands of /prolong:
/prolong status              whether this session is logged, and where
/prolong search WORDS        search this project's logs and notes; quotes make a phrase
/prolong sessions            list this project's sessions
/prolong import              write the logs of this project's earlier dsh sessions
/prolong forget [SESSION]    erase the log of this session or another, and stop recording it
/prolong redact TEXT         erase a text from every log, history record and index
/prolong prepare-uninstall   keep coding-kit sessions usable after the plugin is removed

After search or sessions, --all-projects or --project NAME selects other projects."
        }
        Language::Chinese => {
            "\
/prolong 的命令：
/prolong status              查看此会话是否在记录，以及日志的位置
/prolong search 关键词       搜索此项目的日志和笔记；用英文双引号搜索短语
/prolong sessions            列出此项目的会话
/prolong import              为此项目之前的 dsh 会话生成日志
/prolong forget [会话]       清除此会话或其他会话的日志，并停止记录
/prolong redact 文本         从所有日志、历史记录和索引中清除一段文本
/prolong prepare-uninstall   让 coding-kit 会话在卸载插件后仍可使用

在 search 或 sessions 后面加 --all-projects 或 --project 名称，可以选择其他项目。"
        }
    }
}
