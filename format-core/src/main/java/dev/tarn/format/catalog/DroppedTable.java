package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableName;

/**
 * A table that was dropped with its files kept. {@link Catalog#loadDropped} opens it.
 *
 * @param name the name it had, which several dropped tables and a live one may share
 * @param metadataLocation its last metadata file, which identifies it
 */
public record DroppedTable(TableName name, String metadataLocation, long droppedAtMillis) {}
