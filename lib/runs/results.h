/* The files that reports and plots leave in a folder, among the logs. */
#pragma once

/* Whether a file in a folder may be one of them. */
bool is_result(const char *folder, const char *path);

/* Among someone's own logs, only what an earlier report has left may be replaced. False, and
 * reported, if the folder has another page or other tables. */
bool results_are_ours(const char *folder);

/* Makes the folder and its tables/, removes the tables of an earlier report, and leaves a page that
 * says that the report is not finished. False, and reported, if nothing can be written there. */
bool results_clear(const char *folder);

/* How every page of ours begins. */
#define PAGE_START "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
