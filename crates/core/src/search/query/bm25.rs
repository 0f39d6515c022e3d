//! Okapi BM25.

pub struct Bm25 {
    pub k1: f32,
    pub b: f32,
    /// A shorter text counts as this long, so that a few words more or less decide nothing.
    pub min_bytes: f32,
}

impl Bm25 {
    /// The frequency at which a text of `bytes` gets half of the most that a term can score.
    pub fn compute_midpoint(&self, bytes: f32, mean_bytes: f32) -> f32 {
        self.k1 * (1.0 - self.b + self.b * bytes.max(self.min_bytes) / mean_bytes.max(self.min_bytes))
    }

    pub fn saturate_frequency(&self, frequency: f32, midpoint: f32) -> f32 {
        frequency * (self.k1 + 1.0) / (frequency + midpoint)
    }
}

pub fn compute_idf(matching_count: u64, total_count: u64) -> f32 {
    (1.0 + (total_count.saturating_sub(matching_count) as f32 + 0.5) / (matching_count as f32 + 0.5)).ln()
}
