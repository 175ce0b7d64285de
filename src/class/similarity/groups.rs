//! Submissions joined into groups by the pairs among them.

/// Disjoint sets of the numbers below a bound.
pub struct Groups {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Groups {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members).collect(), sizes: vec![1; members] }
    }

    /// The member that stands for this one's group.
    pub fn head(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    pub fn size(&self, member: usize) -> usize {
        self.sizes[self.head(member)]
    }

    /// Joins two members' groups, and says whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.head(a), self.head(b));
        // The smaller goes under the larger, which keeps every path short.
        let (larger, smaller) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
        if a != b {
            self.parents[smaller] = larger;
            self.sizes[larger] += self.sizes[smaller];
        }
        a != b
    }
}
