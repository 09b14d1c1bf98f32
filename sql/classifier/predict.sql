SELECT {{ column | identifier }} FROM classify('cases', 'model')
