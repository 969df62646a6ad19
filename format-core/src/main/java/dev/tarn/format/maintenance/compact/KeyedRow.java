package dev.tarn.format.maintenance.compact;

import java.io.Serializable;

/** A row's sort keys, each as a {@link KeyPart} writes it, and where the row is. */
@SuppressWarnings("ArrayRecordComponent") // Never compared; there is one for every sorted row.
public record KeyedRow(byte[][] parts, int inputNumber, long position) implements Serializable {}
