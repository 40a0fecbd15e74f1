package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// A label is random, and begins both a row and the slot with its key. It is
	// the nonce of both, and matches them up without the master key.
	labelSize = 12
	// The plaintext is the order, three lengths, the kind, the id, the data, and
	// zeros up to a power of two.
	headSize   = 8 + 2 + 2 + 4
	leastClass = 1 << 10
)

func gcm(key []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key) // every key here has keySize bytes
	aead, _ := cipher.NewGCM(block)
	return aead
}

// place binds a ciphertext to its slot.
func place(slot int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(slot)) }

// seal returns an entry's row under a new key, and the slot that holds that key.
func seal(wrapper cipher.AEAD, e *entry) (Row, []byte) {
	size := headSize + len(e.Kind) + len(e.ID) + len(e.Data)
	class := max(leastClass, 1<<bits.Len(uint(size-1)))
	plain := binary.BigEndian.AppendUint64(make([]byte, 0, class), e.order)
	plain = binary.BigEndian.AppendUint16(plain, uint16(len(e.Kind)))
	plain = binary.BigEndian.AppendUint16(plain, uint16(len(e.ID)))
	plain = binary.BigEndian.AppendUint32(plain, uint32(len(e.Data)))
	plain = append(append(append(plain, e.Kind...), e.ID...), e.Data...)

	key, label, slot := randomKey(), make([]byte, labelSize), make([]byte, slotSize)
	rand.Read(label)
	copy(slot, wrapper.Seal(slices.Clone(label), label, key, place(e.slot)))
	return Row{e.slot, gcm(key).Seal(slices.Clone(label), label, plain[:class], place(e.slot))}, slot
}

// unseal opens a row with the slot that has its label, or returns nil.
func unseal(wrapper cipher.AEAD, row Row, slot []byte) *entry {
	label := slot[:labelSize]
	key, err := wrapper.Open(nil, label, slot[labelSize:labelSize+keySize+wrapper.Overhead()], place(row.Slot))
	if err != nil {
		return nil
	}
	plain, err := gcm(key).Open(nil, label, row.Sealed[labelSize:], place(row.Slot))
	if err != nil || len(plain) < headSize {
		return nil
	}
	kindEnd := int64(binary.BigEndian.Uint16(plain[8:]))
	idEnd := kindEnd + int64(binary.BigEndian.Uint16(plain[10:]))
	dataEnd := idEnd + int64(binary.BigEndian.Uint32(plain[12:]))
	body := plain[headSize:]
	if dataEnd > int64(len(body)) {
		return nil
	}
	record := Record{string(body[:kindEnd]), string(body[kindEnd:idEnd]), slices.Clone(body[idEnd:dataEnd])}
	return &entry{record, binary.BigEndian.Uint64(plain), row.Slot}
}
