install_data('pausewatch.bash', rename: 'pausewatch', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('_pausewatch', install_dir: get_option('zsh_completions'))
