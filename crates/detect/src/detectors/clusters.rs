//! An index from keys to the sessions' members, in which a change touches only its own keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternd_model::SessionId;

use super::Finding;

pub(crate) struct Clusters<K, M> {
    clusters: BTreeMap<K, Cluster<M>>,
    keys_by_session: BTreeMap<SessionId, Box<[K]>>,
}

struct Cluster<M> {
    members: BySession<M>,
    /// What the members last gave, until they change.
    findings: Option<Vec<Arc<Finding>>>,
}

/// Sorted by session. Most clusters have one member, for which a map's node would be mostly waste.
pub(crate) struct BySession<M>(Vec<(SessionId, Box<[M]>)>);

impl<M> BySession<M> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SessionId, &[M])> {
        self.0.iter().map(|(session, members)| (session, &**members))
    }

    pub fn values(&self) -> impl Iterator<Item = &[M]> {
        self.0.iter().map(|(_, members)| &**members)
    }

    fn find(&self, session: &SessionId) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.cmp(session))
    }
}

impl<K, M> Default for Clusters<K, M> {
    fn default() -> Self {
        Self { clusters: BTreeMap::new(), keys_by_session: BTreeMap::new() }
    }
}

impl<K: Ord + Clone, M: PartialEq> Clusters<K, M> {
    /// Makes `members` all that `session` contributes. Returns whether anything changed.
    pub fn replace(
        &mut self,
        session: &SessionId,
        members: impl IntoIterator<Item = (K, M)>,
    ) -> bool {
        let mut by_key = BTreeMap::<K, Vec<M>>::new();
        members.into_iter().for_each(|(key, member)| by_key.entry(key).or_default().push(member));
        let old_keys = self.keys_by_session.remove(session).unwrap_or_default();
        let mut changed = false;
        for key in old_keys.iter().filter(|key| !by_key.contains_key(key)) {
            changed = true;
            let Some(cluster) = self.clusters.get_mut(key) else { continue };
            if let Ok(index) = cluster.members.find(session) {
                cluster.members.0.remove(index);
            }
            cluster.findings = None;
            if cluster.members.0.is_empty() {
                self.clusters.remove(key);
            }
        }
        if !by_key.is_empty() {
            self.keys_by_session.insert(session.clone(), by_key.keys().cloned().collect());
        }
        for (key, members) in by_key {
            let empty = || Cluster { members: BySession(Vec::with_capacity(1)), findings: None };
            let cluster = self.clusters.entry(key).or_insert_with(empty);
            match cluster.members.find(session) {
                Ok(index) if *cluster.members.0[index].1 == members => continue,
                Ok(index) => cluster.members.0[index].1 = members.into(),
                Err(index) => cluster.members.0.insert(index, (session.clone(), members.into())),
            }
            cluster.findings = None;
            changed = true;
        }
        changed
    }

    pub fn get(&self, key: &K) -> Option<&BySession<M>> {
        self.clusters.get(key).map(|cluster| &cluster.members)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &BySession<M>)> {
        self.clusters.iter().map(|(key, cluster)| (key, &cluster.members))
    }

    /// Every cluster's findings. `describe` runs only for those whose members have changed.
    pub fn findings(
        &mut self,
        describe: impl Fn(&K, &BySession<M>) -> Vec<Finding>,
    ) -> Vec<Arc<Finding>> {
        let each = self.clusters.iter_mut().flat_map(|(key, Cluster { members, findings })| {
            let fresh = || describe(key, members).into_iter().map(Arc::new).collect();
            findings.get_or_insert_with(fresh).iter().cloned()
        });
        each.collect()
    }
}
