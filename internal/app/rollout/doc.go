// Package rollout is the controller of Rollouts. It writes only Instances, Configs and content on the hub.
//
// A Rollout's inputs are pinned as a numbered [Version]. Its status says which version is wanted, which was
// last good, which wave is open and where it has failed. Which version a cluster has is a mark on its
// Instance, written in the same request as the spec, so the two cannot disagree after a crash.
//
// [Decide] takes all that as a [World], and returns the next status and the steps. The status is stored first.
package rollout
