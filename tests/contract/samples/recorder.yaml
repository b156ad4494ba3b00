recorder: {purge_keep_days: 3}
