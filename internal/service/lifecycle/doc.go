// Package lifecycle is the state machine of a remote resource: an instance or a binding, in Service Manager or on a broker.
//
// A create is written to the object's journal before it is sent. A successor that finds it there asks Service
// Manager for the resource by name, or sends a broker the same request with the same id. What a failed create
// has left is deleted before the next try. A resource that was once made is never made again unasked.
//
// What a kind adds is in its [Subject], but for the keeping of a binding's credentials, which is part of its create.
package lifecycle
