/**
 * Avro container files as columns, without an object for each record. Start at {@link
 * dev.tarn.format.manifest.avro.AvroFile}. Damaged input throws an unchecked exception, to which
 * the caller adds the file's name.
 */
@NullMarked
package dev.tarn.format.manifest.avro;

import org.jspecify.annotations.NullMarked;
