// Package vault keeps a household's records encrypted, each under a key of its
// own, and erases a record by destroying that key.
package vault
