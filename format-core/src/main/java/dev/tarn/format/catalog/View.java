package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableName;
import dev.tarn.format.metadata.ViewMetadata;

/** One version of a view, and the file that holds it. */
public record View(TableName name, ViewMetadata metadata, String metadataLocation) {}
