package dev.tarn.format.deletes;

import dev.tarn.format.manifest.ContentFile;

/** Some rows of one data file, which are or will be deleted. */
public record DeletedRows(ContentFile dataFile, Positions positions) {}
